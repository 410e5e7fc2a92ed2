export interface Piece {
  text: string;
  matched: boolean;
}

const LONGEST_LEAD = 60;

/**
 * Splits a hit's text at the parts of a `*` pattern, to mark them. The server folds case more
 * thoroughly than this, so a text in which the parts cannot be found comes back unmarked.
 */
export function splitAtMatches(text: string, pattern: string): Piece[] {
  const pieces: Piece[] = [];
  let rest = text;
  for (const part of pattern.split("*").filter(Boolean)) {
    const match = new RegExp(part.replace(/[\\^$.+?()[\]{}|/]/g, "\\$&"), "iu").exec(rest);
    if (!match) return [{ text, matched: false }];
    const lead = rest.slice(0, match.index);
    // A long lead would push the match out of its cell.
    const shownLead = lead.length > LONGEST_LEAD ? `…${lead.slice(-LONGEST_LEAD)}` : lead;
    pieces.push({ text: shownLead, matched: false }, { text: match[0], matched: true });
    rest = rest.slice(match.index + match[0].length);
  }
  return [...pieces, { text: rest, matched: false }].filter((piece) => piece.text !== "");
}

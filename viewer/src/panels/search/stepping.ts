/** Finds the hit after or before a time, among any number, with a search that only lists forwards. */

export interface Timed {
  time_ns: number;
}

export interface Listing<Hit> {
  /** Of the whole range that was asked for. */
  total: number;
  hits: Hit[];
}

/** Lists the first `limit` hits of [fromNs, toNs). */
export type Ask<Hit> = (fromNs: number, toNs: number, limit: number) => Promise<Listing<Hit>>;

/** A hit, in a listing that runs to the end of the scope. */
export interface Stop<Hit> extends Listing<Hit> {
  at: number;
}

/** The `rank`th of the hits at a time, from 0. */
export interface Cursor {
  timeNs: number;
  rank: number;
}

const PAGE = 200;
const MOST_HITS = 10_000;

export function cursorOf({ hits, at }: Stop<Timed>): Cursor {
  const timeNs = hits[at].time_ns;
  return { timeNs, rank: at - hits.findIndex((hit) => hit.time_ns === timeNs) };
}

export class Stepper<Hit extends Timed> {
  constructor(
    private readonly ask: Ask<Hit>,
    private readonly fromNs: number,
    private readonly toNs: number,
  ) {}

  /** The hit at the cursor, or else the first after it. */
  async atOrAfter({ timeNs, rank }: Cursor): Promise<Stop<Hit> | null> {
    if (rank >= MOST_HITS) return this.atOrAfter({ timeNs: timeNs + 1, rank: 0 });
    const fromNs = Math.max(timeNs, this.fromNs);
    if (fromNs >= this.toNs) return null;
    const listing = await this.ask(fromNs, this.toNs, Math.min(rank + PAGE, MOST_HITS));
    return rank < listing.hits.length ? { ...listing, at: rank } : null;
  }

  async before({ timeNs, rank }: Cursor): Promise<Stop<Hit> | null> {
    const cursor = rank > 0 ? { timeNs, rank: rank - 1 } : await this.lastBefore(timeNs);
    return cursor && this.atOrAfter(cursor);
  }

  /** Narrows a range that holds the hit until all of its hits can be listed. */
  private async lastBefore(timeNs: number): Promise<Cursor | null> {
    let [lowNs, highNs] = [this.fromNs, Math.min(timeNs, this.toNs)];
    if (lowNs >= highNs) return null;
    let listing = await this.ask(lowNs, highNs, PAGE);
    // Guessing from the density is quick, and halving in between bounds the worst case.
    for (let guesses = true; listing.total > PAGE && highNs - lowNs > 1; guesses = !guesses) {
      const share = guesses ? PAGE / 2 / listing.total : 0.5;
      const middleNs = highNs - Math.ceil((highNs - lowNs) * share);
      const later = await this.ask(middleNs, highNs, PAGE);
      if (later.total === 0) highNs = middleNs;
      else [lowNs, listing] = [middleNs, later];
    }
    if (listing.total === 0) return null;
    if (listing.total > PAGE)
      return { timeNs: lowNs, rank: Math.min(listing.total, MOST_HITS) - 1 };
    return cursorOf({ ...listing, at: listing.hits.length - 1 });
  }
}

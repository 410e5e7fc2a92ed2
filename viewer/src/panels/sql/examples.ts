export interface Example {
  title: string;
  query: string;
}

/** Queries to start from, limited to the range if there is one. */
export function examples({ from, to }: { from?: number; to?: number }): Example[] {
  const where = (column: string) =>
    from === undefined ? "" : `\nWHERE ${column} >= ${from} AND ${column} < ${to}`;
  return [
    {
      title: "Longest zones",
      query: `SELECT name, label, start_ns, duration_ns, track_id, depth
FROM zones${where("start_ns")}
ORDER BY duration_ns DESC LIMIT 50`,
    },
    {
      title: "Slowest frames",
      query: `SELECT name, frame_index, start_ns, duration_ns
FROM frames${where("start_ns")}
ORDER BY duration_ns DESC LIMIT 20`,
    },
    {
      title: "Time by label",
      query: `SELECT label, count(*) AS count, sum(duration_ns) AS total_ns
FROM zones${where("start_ns")}
GROUP BY label HAVING label <> ''
ORDER BY total_ns DESC LIMIT 50`,
    },
    {
      title: "Messages by path",
      query: `SELECT path, severity, count(*) AS count
FROM messages${where("time_ns")}
GROUP BY path, severity ORDER BY count DESC`,
    },
    {
      title: "Totals of the whole capture",
      query: `SELECT name, path, count, total_ns, self_ns
FROM site_stats
ORDER BY self_ns DESC LIMIT 50`,
    },
  ];
}

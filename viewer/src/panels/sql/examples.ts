/** Queries to start from, by title. */
export const EXAMPLES = {
  "Longest zones": `SELECT name, label, start_ns, duration_ns, track_id, depth
FROM zones
ORDER BY duration_ns DESC LIMIT 50`,

  "Most self time": `SELECT name, path, count, total_ns, self_ns
FROM site_stats
ORDER BY self_ns DESC LIMIT 50`,

  "Time by label": `SELECT label, count(*) AS count, sum(duration_ns) AS total_ns
FROM zones WHERE label <> ''
GROUP BY label
ORDER BY total_ns DESC LIMIT 50`,

  "Slowest frames": `SELECT name, frame_index, start_ns, duration_ns
FROM frames
ORDER BY duration_ns DESC LIMIT 20`,

  "Peak of each plot": `SELECT name, path, max(value) AS peak, time_ns
FROM plot_samples
GROUP BY plot_id`,

  "Messages by path": `SELECT path, severity, count(*) AS count
FROM messages
GROUP BY path, severity
ORDER BY count DESC`,
};

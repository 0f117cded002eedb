/** A URL that names a file or folder, and no server. It captures the scheme and the path. */
export const fileUrlPattern = /^(sqlite|duckdb|file):(.+)$/;

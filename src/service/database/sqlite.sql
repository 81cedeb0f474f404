CREATE TABLE IF NOT EXISTS edgeflake_nodes (node integer PRIMARY KEY NOT NULL, format integer NOT NULL, term integer, revision text NOT NULL, state text NOT NULL);
CREATE UNIQUE INDEX IF NOT EXISTS edgeflake_nodes_term_unique ON edgeflake_nodes (term);
CREATE TABLE IF NOT EXISTS edgeflake_sequences (name text PRIMARY KEY NOT NULL, format integer NOT NULL, last_taken text NOT NULL);

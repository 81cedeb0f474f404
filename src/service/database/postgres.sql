CREATE SCHEMA IF NOT EXISTS edgeflake;
CREATE TABLE IF NOT EXISTS edgeflake.nodes (node bigint PRIMARY KEY, format integer NOT NULL, term integer CONSTRAINT nodes_term_unique UNIQUE, revision text NOT NULL, state text NOT NULL);
CREATE TABLE IF NOT EXISTS edgeflake.sequences (name text PRIMARY KEY, format integer NOT NULL, last_taken bigint NOT NULL);

\echo Use "CREATE EXTENSION edgeflake" to load this file. \quit

-- Making IDs. PARALLEL RESTRICTED keeps the calls in the leader, so IDs rise in the order of a query's rows.

CREATE FUNCTION edgeflake_generate() RETURNS bigint
  LANGUAGE c VOLATILE PARALLEL RESTRICTED AS 'MODULE_PATHNAME', 'edgeflake_generate_wrapper';
COMMENT ON FUNCTION edgeflake_generate IS 'An ID that is unique across all tables and databases of this server';

CREATE FUNCTION snowid_generate(table_id oid) RETURNS bigint
  LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED AS 'MODULE_PATHNAME', 'snowid_generate_wrapper';
COMMENT ON FUNCTION snowid_generate IS 'An ID unique for its table id; runs ahead of the clock rather than wait';

CREATE FUNCTION snowid_generate_base62(table_id oid) RETURNS text
  LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED AS 'MODULE_PATHNAME', 'snowid_generate_base62_wrapper';
COMMENT ON FUNCTION snowid_generate_base62 IS 'snowid_generate, in unpadded base62';

CREATE FUNCTION snowid_try_generate(table_id oid) RETURNS bigint
  LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED AS 'MODULE_PATHNAME', 'snowid_try_generate_wrapper';
COMMENT ON FUNCTION snowid_try_generate IS 'An ID of the current millisecond, or NULL';

CREATE FUNCTION snowid_try_generate_base62(table_id oid) RETURNS text
  LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED AS 'MODULE_PATHNAME', 'snowid_try_generate_base62_wrapper';
COMMENT ON FUNCTION snowid_try_generate_base62 IS 'snowid_try_generate, in unpadded base62';

CREATE FUNCTION snowid_generate_batch(table_id oid, count integer) RETURNS bigint[]
  LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED AS 'MODULE_PATHNAME', 'snowid_generate_batch_wrapper';
COMMENT ON FUNCTION snowid_generate_batch IS 'Exactly count rising IDs, up to 100,000';

CREATE FUNCTION snowid_try_generate_batch(table_id oid, count integer) RETURNS bigint[]
  LANGUAGE c VOLATILE STRICT PARALLEL RESTRICTED AS 'MODULE_PATHNAME', 'snowid_try_generate_batch_wrapper';
COMMENT ON FUNCTION snowid_try_generate_batch IS 'As many of count IDs as the current millisecond still has';

-- Reading IDs. The planner folds a call that returns a named type into a constant, and so can prune partitions by it.

CREATE TYPE edgeflake_decoded AS ("time" timestamptz, unix_ms bigint, node bigint, sequence bigint, fields jsonb);
CREATE TYPE edgeflake_id_bounds AS (min bigint, max bigint);

CREATE FUNCTION edgeflake_time(id bigint, layout text DEFAULT 'snowid') RETURNS timestamptz
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'edgeflake_time_wrapper';
COMMENT ON FUNCTION edgeflake_time IS 'The time in an ID';

CREATE FUNCTION edgeflake_decode(id bigint, layout text DEFAULT 'snowid') RETURNS edgeflake_decoded
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'edgeflake_decode_wrapper';
COMMENT ON FUNCTION edgeflake_decode IS 'The time, node, sequence and fields of an ID';

CREATE FUNCTION edgeflake_bounds("from" timestamptz, "to" timestamptz, layout text DEFAULT 'snowid')
  RETURNS edgeflake_id_bounds
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'edgeflake_bounds_wrapper';
COMMENT ON FUNCTION edgeflake_bounds IS 'The least and greatest ID whose time lies in [from, to)';

CREATE FUNCTION edgeflake_to_base62(id bigint) RETURNS text
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'edgeflake_to_base62_wrapper';
COMMENT ON FUNCTION edgeflake_to_base62 IS '11 characters that sort as the IDs do under COLLATE "C"';

CREATE FUNCTION edgeflake_from_base62(encoded_id text) RETURNS bigint
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'edgeflake_from_base62_wrapper';
COMMENT ON FUNCTION edgeflake_from_base62 IS 'The ID in base62 text, padded or not';

CREATE FUNCTION snowid_get_timestamp(id bigint) RETURNS bigint
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'snowid_get_timestamp_wrapper';
COMMENT ON FUNCTION snowid_get_timestamp IS 'The time in an ID, in milliseconds since 2024-01-01';

CREATE FUNCTION snowid_get_timestamp_base62(encoded_id text) RETURNS bigint
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'snowid_get_timestamp_base62_wrapper';
COMMENT ON FUNCTION snowid_get_timestamp_base62 IS 'snowid_get_timestamp, for base62 text';

-- The server's state.

CREATE FUNCTION snowid_get_node() RETURNS smallint
  LANGUAGE c VOLATILE PARALLEL SAFE AS 'MODULE_PATHNAME', 'snowid_get_node_wrapper';
COMMENT ON FUNCTION snowid_get_node IS 'The node in the IDs that this server makes';

CREATE FUNCTION snowid_set_node(node smallint) RETURNS void
  LANGUAGE c VOLATILE STRICT AS 'MODULE_PATHNAME', 'snowid_set_node_wrapper';
COMMENT ON FUNCTION snowid_set_node(smallint) IS 'Sets the node, before the server makes its first ID';

-- A literal 5 is an integer, which is never narrowed to fit an argument.
CREATE FUNCTION snowid_set_node(node integer) RETURNS void
  LANGUAGE c VOLATILE STRICT AS 'MODULE_PATHNAME', 'snowid_set_node_integer_wrapper';

-- An untyped '5' or $1 would be ambiguous between the two above, and resolves to text.
CREATE FUNCTION snowid_set_node(node text) RETURNS void
  LANGUAGE sql VOLATILE STRICT RETURN snowid_set_node(node::integer);

CREATE FUNCTION snowid_stats() RETURNS text
  LANGUAGE c VOLATILE PARALLEL SAFE AS 'MODULE_PATHNAME', 'snowid_stats_wrapper';
COMMENT ON FUNCTION snowid_stats IS 'The table ids used since the server started, the node and the table limit';

CREATE FUNCTION edgeflake_skip_past(id bigint, force boolean DEFAULT false) RETURNS void
  LANGUAGE c VOLATILE STRICT AS 'MODULE_PATHNAME', 'edgeflake_skip_past_wrapper';
COMMENT ON FUNCTION edgeflake_skip_past IS 'Makes every later ID of this server greater than the one given';
REVOKE ALL ON FUNCTION edgeflake_skip_past FROM PUBLIC;

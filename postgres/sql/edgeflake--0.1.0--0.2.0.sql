\echo Use "ALTER EXTENSION edgeflake UPDATE" to load this file. \quit

CREATE FUNCTION edgeflake_shard(id bigint, count integer) RETURNS integer
  LANGUAGE c IMMUTABLE STRICT PARALLEL SAFE AS 'MODULE_PATHNAME', 'edgeflake_shard_wrapper';
COMMENT ON FUNCTION edgeflake_shard IS 'The shard of an ID, from 0 to count - 1, evenly at any rate of minting';

-- A strict function would pass over a missing node, and leave every server on the default one.
ALTER FUNCTION snowid_set_node(smallint) CALLED ON NULL INPUT;
ALTER FUNCTION snowid_set_node(integer) CALLED ON NULL INPUT;
ALTER FUNCTION snowid_set_node(text) CALLED ON NULL INPUT;

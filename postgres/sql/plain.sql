-- edgeflake_time and edgeflake_bounds for databases that cannot load the extension. Any role that may create functions
-- can run this file, and run it again.
--
-- They read the layouts `snowid` and `default`, whose bits above the lowest 22 are milliseconds since 2024-01-01 UTC.

DO $$
BEGIN
  CREATE TYPE edgeflake_id_bounds AS (min bigint, max bigint);
EXCEPTION WHEN duplicate_object THEN NULL;
END
$$;

CREATE OR REPLACE FUNCTION edgeflake_time(id bigint) RETURNS timestamptz
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
BEGIN
  IF id < 0 THEN
    RAISE invalid_parameter_value USING MESSAGE = format('an ID must be from 0 to 9223372036854775807, not %s', id);
  END IF;
  -- The product is a double, and exact, since it stays below 2^53 microseconds.
  RETURN timestamptz '2024-01-01 00:00:00+00' + (id >> 22) * interval '1 millisecond';
END
$$;

CREATE OR REPLACE FUNCTION edgeflake_bounds("from" timestamptz, "to" timestamptz) RETURNS edgeflake_id_bounds
  LANGUAGE plpgsql IMMUTABLE STRICT PARALLEL SAFE AS $$
DECLARE
  epoch_unix_ms CONSTANT bigint := 1704067200000;
  -- The first millisecond whose IDs would set bit 63.
  limit_ms CONSTANT bigint := 1::bigint << 41;
  first_ms CONSTANT bigint := least(greatest(ceil(extract(epoch FROM "from") * 1000) - epoch_unix_ms, 0), limit_ms);
  end_ms CONSTANT bigint := least(greatest(ceil(extract(epoch FROM "to") * 1000) - epoch_unix_ms, 0), limit_ms);
BEGIN
  IF first_ms >= end_ms THEN
    RAISE invalid_parameter_value USING MESSAGE = format('the span from %s to %s holds no IDs: %s', "from", "to",
      CASE
        WHEN "from" >= "to" THEN 'its end must come after its start'
        WHEN end_ms = 0 THEN 'it ends before the layout''s epoch, 2024-01-01'
        WHEN first_ms = limit_ms THEN 'it starts after the last ID that fits a bigint'
        ELSE 'no millisecond begins in it; widen it'
      END);
  END IF;
  RETURN ROW(first_ms << 22, ((end_ms - 1) << 22) + 4194303);
END
$$;

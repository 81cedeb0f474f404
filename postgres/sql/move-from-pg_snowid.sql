-- Replaces pg_snowid by edgeflake in one database. Run it as a superuser, with edgeflake preloaded and pg_snowid not.
-- It is one statement, so it either does everything or changes nothing in the database.
--
-- Defaults, views and grants refer to a function by its OID. So pg_snowid's functions are kept, and given edgeflake's
-- definitions, and no table is altered.

DO $$
DECLARE
  home regnamespace;
  kept regprocedure[] := '{}';
  pair record;
  definition text;
  routine regprocedure;
  keyed record;
  has_values boolean;
  greatest_id bigint;
BEGIN
  -- A superuser runs this, so no name may resolve to another role's object.
  SET LOCAL search_path = pg_catalog, pg_temp;

  home := (SELECT extnamespace FROM pg_extension WHERE extname = 'pg_snowid');
  IF home IS NULL THEN
    RAISE undefined_object USING MESSAGE = format('the database %I has no extension pg_snowid', current_database()),
      HINT = 'Connect to the database that uses it. Any other needs only CREATE EXTENSION edgeflake.';
  END IF;

  -- Both extensions have functions of the same names, so edgeflake starts out in a schema of its own.
  CREATE SCHEMA edgeflake_move;
  CREATE EXTENSION edgeflake SCHEMA edgeflake_move;
  -- Stops here unless edgeflake is preloaded, and its state is sound.
  PERFORM edgeflake_move.snowid_get_node();

  FOR pair IN
    SELECT theirs.oid::regprocedure AS theirs, ours.oid::regprocedure AS ours
    FROM pg_depend membership
    JOIN pg_extension extension ON membership.refobjid = extension.oid AND extension.extname = 'pg_snowid'
    JOIN pg_proc theirs ON membership.classid = 'pg_proc'::regclass AND membership.objid = theirs.oid
    JOIN pg_proc ours ON (ours.proname, ours.proargtypes) = (theirs.proname, theirs.proargtypes)
    WHERE membership.deptype = 'e' AND ours.pronamespace = 'edgeflake_move'::regnamespace
  LOOP
    definition := replace(pg_get_functiondef(pair.ours), 'FUNCTION edgeflake_move.', format('FUNCTION %s.', home));
    EXECUTE format('ALTER EXTENSION pg_snowid DROP FUNCTION %s', pair.theirs);
    EXECUTE definition;
    EXECUTE format('COMMENT ON FUNCTION %s IS %L', pair.theirs, obj_description(pair.ours, 'pg_proc'));
    EXECUTE format('ALTER EXTENSION edgeflake DROP FUNCTION %s', pair.ours);
    EXECUTE format('DROP FUNCTION %s', pair.ours);
    kept := kept || pair.theirs;
  END LOOP;

  -- pg_snowid may have run ahead of the clock, and stored nothing of it but the rows.
  FOR keyed IN
    SELECT DISTINCT attrelid::regclass AS relation, attname AS name,
      format('%s.%I', attrelid::regclass, attname) AS title,
      CASE
        WHEN typcategory = 'N' AND proname ~ 'generate$' THEN 'number'
        WHEN typcategory = 'S' AND proname ~ 'base62$' THEN 'base62'
      END AS form
    FROM pg_depend uses
    JOIN pg_attrdef ON uses.classid = 'pg_attrdef'::regclass AND uses.objid = pg_attrdef.oid
    JOIN pg_attribute ON (attrelid, attnum) = (adrelid, adnum)
    JOIN pg_class ON pg_class.oid = attrelid AND relkind IN ('r', 'p') AND relpersistence <> 't'
    JOIN pg_type ON pg_type.oid = atttypid
    JOIN pg_proc ON uses.refclassid = 'pg_proc'::regclass AND uses.refobjid = pg_proc.oid
    WHERE pg_proc.oid = ANY (kept::oid[]) AND proname ~ 'generate'
  LOOP
    EXECUTE format('SELECT count(%2$I) > 0, %3$s FROM %1$s', keyed.relation, keyed.name, format(
      CASE keyed.form
        WHEN 'number' THEN 'max(%1$I) FILTER (WHERE %1$I >= 0)'
        -- The pattern passes over text that cannot be an ID, such as keys from before pg_snowid.
        WHEN 'base62' THEN 'max(edgeflake_move.edgeflake_from_base62(%1$I::text))
                            FILTER (WHERE %1$I::text COLLATE "C" ~ ''^[0-9]?[0-9A-Za-z]{1,10}$'')'
        ELSE 'NULL'
      END, keyed.name)) INTO has_values, greatest_id;
    CONTINUE WHEN NOT has_values;
    -- A day ahead is no generator's lead, and skipping there would move the time in every later ID.
    IF edgeflake_move.edgeflake_time(greatest_id) <= clock_timestamp() + interval '1 day' THEN
      PERFORM edgeflake_move.edgeflake_skip_past(greatest_id, force => true);
      RAISE NOTICE 'skipped past % of %', greatest_id, keyed.title;
    ELSE
      RAISE WARNING 'did not skip past %: %', keyed.title, coalesce(
          'its greatest ID is of ' || edgeflake_move.edgeflake_time(greatest_id), 'its values are not bare IDs')
        USING HINT = 'Call edgeflake_skip_past() with the greatest ID that pg_snowid made for that column.';
    END IF;
  END LOOP;

  DROP EXTENSION pg_snowid;
  EXECUTE format('ALTER EXTENSION edgeflake SET SCHEMA %s', home);
  FOREACH routine IN ARRAY kept LOOP
    EXECUTE format('ALTER EXTENSION edgeflake ADD FUNCTION %s', routine);
  END LOOP;
  DROP SCHEMA edgeflake_move;
END
$$;

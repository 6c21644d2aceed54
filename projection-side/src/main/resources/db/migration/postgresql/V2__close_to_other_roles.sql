-- A database's default privileges may have opened the tables to other roles. In Supabase, one of those is anon, which
-- anyone on the internet can act as.
DO $$
DECLARE
    opened RECORD;
BEGIN
    FOR opened IN
        SELECT DISTINCT oid::regclass AS name,
            CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END AS role
        FROM pg_class, aclexplode(relacl)
        WHERE oid IN ('elysion_documents'::regclass, 'elysion_store'::regclass, 'elysion_migrations'::regclass)
            AND grantee <> relowner
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', opened.name, opened.role);
    END LOOP;
END
$$;

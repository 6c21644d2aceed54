-- Runs at every start, because restoring a dump creates the tables anew, under the database's default privileges.
-- It closes them to everyone, and to the roles of Supabase's public API. What an operator granted to others stays.
DO $$
DECLARE
    opened RECORD;
BEGIN
    FOR opened IN
        SELECT DISTINCT pg_class.oid::regclass AS name, coalesce(quote_ident(rolname), 'PUBLIC') AS role
        FROM pg_class CROSS JOIN aclexplode(relacl) LEFT JOIN pg_roles ON pg_roles.oid = grantee
        WHERE pg_class.oid IN ('elysion_documents'::regclass, 'elysion_store'::regclass, 'elysion_migrations'::regclass)
            AND grantee <> relowner
            AND (grantee = 0 OR rolname IN ('anon', 'authenticated'))
    LOOP
        EXECUTE format('REVOKE ALL ON %s FROM %s CASCADE', opened.name, opened.role);
    END LOOP;
END
$$;

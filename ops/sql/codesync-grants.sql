-- For CodeSync's Supabase project: gives the server's key what it needs. Newer projects grant it nothing by default.
-- Run it after CodeSync's own migrations. Running this twice does no harm.
begin;

grant usage on schema public to service_role;
grant select on public.room_members to service_role;
grant select, update on public.code_sessions to service_role;
grant select, insert, update on public.collaboration_documents to service_role;
grant execute on function public.persist_collaboration_document(uuid, text, integer, jsonb) to service_role;

notify pgrst, 'reload schema';

commit;

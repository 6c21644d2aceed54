-- As much of CodeSync's database as a save touches, with the checks that its function makes.
create table rooms (id uuid primary key);
create table room_members (room_id uuid not null references rooms on delete cascade, user_id uuid, role text);
create table code_sessions (
  id uuid primary key,
  room_id uuid not null references rooms on delete cascade,
  type text not null default 'file',
  code text not null
);
create table collaboration_documents (
  room_id uuid primary key references rooms on delete cascade,
  state_base64 text not null,
  state_bytes integer not null,
  revision bigint not null check (revision > 0),
  updated_at timestamptz not null
);

-- As in a new project, the server's role has no right that a migration does not give it.
alter default privileges revoke execute on functions from public;

create function persist_collaboration_document(p_room_id uuid, p_state_base64 text, p_state_bytes integer, p_files jsonb)
returns bigint language plpgsql as $$
declare
  stored bigint;
begin
  if p_state_bytes > 5242880 or length(p_state_base64) > 7000000 or jsonb_array_length(p_files) > 500
    or (select max(octet_length(content)) > 1048576 or sum(octet_length(content)) > 5242880
          or bool_or(id !~* '^.{14}[1-5].{4}[89ab].{16}$')
        from jsonb_to_recordset(p_files) as file(id text, content text))
  then
    raise exception 'refused' using errcode = '22023';
  end if;
  insert into public.collaboration_documents as old values (p_room_id, p_state_base64, p_state_bytes, 1, now())
    on conflict (room_id) do update
    set (state_base64, state_bytes, revision, updated_at) = (p_state_base64, p_state_bytes, old.revision + 1, now())
    returning revision into stored;
  update public.code_sessions as session set code = file.content
    from jsonb_to_recordset(p_files) as file(id uuid, content text)
    where session.id = file.id and session.room_id = p_room_id and session.type = 'file';
  return stored;
end
$$;

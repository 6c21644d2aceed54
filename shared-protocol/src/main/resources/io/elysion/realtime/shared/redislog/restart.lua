#!lua flags=allow-oom
-- Parks the end of a log that cannot go on, and starts it again from the store.
-- include board.lua
local saved, saved_append, start_append, carry_append, cause, reason, generation, version, park_after, carried =
  unpack(ARGV, 4)
local now_saved, now_saved_append, last, old_generation, seal = unpack(redis.call('HMGET', HEAD,
  'saved', 'savedAppend', 'last', 'generation', 'seal'))
if now_saved ~= saved or now_saved_append ~= saved_append or seal then return { 0 } end

-- These entries only move within Redis, so the budget for parked states does not hold them back.
if redis.call('TYPE', LOG).ok == 'stream' then
  local from = string.format('(%d-0', park_after)
  repeat
    local page = redis.call('XRANGE', LOG, from, '+', 'COUNT', 1)
    for _, entry in ipairs(page) do
      add_parked(old_generation, reason, 'entry', field_of(entry, 'user') or '',
        field_of(entry, 'update') or cjson.encode(entry[2]))
      from = '(' .. entry[1]
    end
  until #page == 0
end

local start = last + 1
start_log(start, start_append, cause, generation, version)
redis.call('HSET', HEAD, 'error', reason)
if cause == 'refused' then redis.call('HSET', HEAD, 'discard', start_append) end
if cause == 'replaced' then redis.call('DEL', AUTHORS) end

if carried ~= '' then
  create_stream(start)
  add_entry(start + 1, carry_append, start_append, 'recovered', '', '', carried)
  redis.call('HSET', HEAD, 'last', start + 1, 'lastAppend', carry_append, 'bytes', #carried, 'unsavedSince', NOW)
  for _, key in ipairs({ HEAD, AUTHORS, RETIRED }) do redis.call('PERSIST', key) end
  if not is_claimed() then due_now() end
end
announce()
return { 1 }

#!lua flags=allow-oom
-- include board.lua
-- include rebuilding.lua
local number, append, generation, lifetime, retiring = unpack(ARGV, 4)
local last, last_append, unsaved_since, seal, pause, paused_until = unpack(redis.call('HMGET', HEAD,
  'last', 'lastAppend', 'unsavedSince', 'seal', 'pause', 'pausedUntil'))
if last ~= number or last_append ~= append or unsaved_since or seal or other_server_until() then return { 0 } end
local sealed_until = NOW + lifetime
if pause == generation then
  if not is_paused_for(generation) or not have_all_agreed() then return { 0 } end
  -- People are waiting, so the seal lasts only as long as its projector extends the pause.
  sealed_until = paused_until
elseif is_leased() then
  return { 0 }
end
redis.call('HSET', HEAD, 'seal', generation, 'sealedUntil', sealed_until, 'retiring', retiring)
return { 1 }

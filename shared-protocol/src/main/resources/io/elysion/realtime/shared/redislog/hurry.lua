#!lua flags=allow-oom
-- include board.lua
local even_if_failing = ARGV[4] == 'true'
local unsaved_since, failures = unpack(redis.call('HMGET', HEAD, 'unsavedSince', 'failures'))
if unsaved_since and (even_if_failing or not failures) then
  -- Keeps new edits from putting the save off, and has a save that is under way followed by another at once.
  redis.call('HSET', HEAD, 'hurry', 1)
  if not is_claimed() then due_now() end
end
return snapshot()

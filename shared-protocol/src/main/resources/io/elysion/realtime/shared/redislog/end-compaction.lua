#!lua flags=allow-oom
-- Records how a try at a rebuild ended, and when the next may begin.
-- include board.lua
local result, retry_after, outcome = unpack(ARGV, 4)
local bytes, full_size, after, unsaved_since, missing, state, asked = unpack(redis.call('HMGET', HEAD,
  'bytes', 'fullSize', 'compactAfter', 'unsavedSince', 'missingSince', 'orderState', 'compactAsked'))
if not bytes then return { 0 } end

if result == 'NO_GAIN' then
  redis.call('HSET', HEAD, 'noGainSize', full_size or 0, 'noGainBytes', bytes)
  -- Without that field, the board was unloaded once more during this try.
  if after then redis.call('HDEL', HEAD, 'compact') end
end
if result ~= 'REBUILT' and after then
  redis.call('HSET', HEAD, 'compactAfter', NOW + retry_after)
  redis.call('HINCRBY', HEAD, 'compactTries', 1)
end
if not unsaved_since and not missing and not is_claimed() then
  local next_try = compaction_due_at()
  if next_try then due_at(next_try) else redis.call('ZREM', DUE, BOARD) end
end

-- An operator's order that is still waiting is ended only by a rebuild.
if state == 'RUNNING' or (asked and result == 'REBUILT') then
  redis.call('HDEL', HEAD, 'compactAsked')
  redis.call('HSET', HEAD, 'orderState', result == 'REBUILT' and result or 'NOT_REBUILT', 'orderOutcome', outcome,
    'orderAt', NOW)
end
return { 1 }

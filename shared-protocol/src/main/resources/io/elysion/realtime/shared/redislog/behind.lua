#!lua flags=no-writes
-- Lists a shard's boards that are unsaved or missing. Their heads are in the slot of the schedule, though not in KEYS.
local DUE, head_prefix = KEYS[1], ARGV[1]
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local behind = {}
for _, board in ipairs(redis.call('ZRANGE', DUE, 0, -1)) do
  local format, last, saved, since, error, missing = unpack(redis.call('HMGET', head_prefix .. board,
    'v', 'last', 'saved', 'unsavedSince', 'error', 'missingSince'))
  if format == '1' and (since or missing) then
    behind[#behind + 1] = { board, last - saved, now - (since or missing), error or '', missing and 1 or 0 }
  end
end
return behind

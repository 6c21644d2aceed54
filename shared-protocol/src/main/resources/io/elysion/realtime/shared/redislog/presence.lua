#!lua flags=allow-oom
-- Returns the age and update of each state that is still fresh, and deletes what a crashed node left behind.
local HASH, lifetime = KEYS[1], tonumber(ARGV[1])

local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local recorded, fresh = redis.call('HGETALL', HASH), {}
for i = 1, #recorded, 2 do
  local written, update = string.match(recorded[i + 1], '^(%d+):(.*)$')
  if written and now - written <= lifetime then
    fresh[#fresh + 1] = math.max(now - written, 0)
    fresh[#fresh + 1] = update
  else
    redis.call('HDEL', HASH, recorded[i])
  end
end
return fresh

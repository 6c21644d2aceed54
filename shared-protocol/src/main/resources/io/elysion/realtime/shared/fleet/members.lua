#!lua flags=no-writes
-- Lists each node that has reported: its id, its last report, and the milliseconds since its last heartbeat.
local NODES, REPORTS, lifetime = KEYS[1], KEYS[2], ARGV[1]
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local reports, members = redis.call('HGETALL', REPORTS), {}
for i = 1, #reports, 2 do
  local expires_at = redis.call('ZSCORE', NODES, reports[i])
  if expires_at then members[#members + 1] = { reports[i], reports[i + 1], now - (expires_at - lifetime) } end
end
return members

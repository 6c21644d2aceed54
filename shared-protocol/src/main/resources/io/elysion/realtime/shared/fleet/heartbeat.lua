#!lua flags=allow-oom
-- Registers a node, unless this Redis is in use for another store, and tells it about the other nodes that serve clients.
--
-- A node that cannot use Redis serves boards without a lease and saves them behind the log's back. So an outage is
-- remembered for an hour after a node fell silent without leaving, reported one, or saw Redis lose its last heartbeat.
-- Rebuilds wait only while a node is silent, and until one that is back has had time to renew its leases.
local NODES, STORES, OUTAGE, REPORTS, RECOVERING = unpack(KEYS)
local node, lifetime, previous_at, may_replace, reports_outage, report, known_nodes = unpack(ARGV, 1, 7)
local FIRST_STORE = 8
local OUTAGE_MEMORY_MS, SILENCE_MS, RECOVERY_MS = 3600000, 6000, 15000
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)

local recorded_at = (redis.call('ZSCORE', NODES, node) or lifetime) - lifetime
local has_lost_data = recorded_at < tonumber(previous_at)
-- Redis may have forgotten a node that is cut off from it, so those that remember the node bring it back.
if has_lost_data then
  for other, heard_at in pairs(cjson.decode(known_nodes)) do redis.call('ZADD', NODES, 'GT', heard_at + lifetime, other) end
end
for _, gone in ipairs(redis.call('ZRANGEBYSCORE', NODES, '-inf', now - OUTAGE_MEMORY_MS)) do redis.call('HDEL', REPORTS, gone) end
redis.call('ZREMRANGEBYSCORE', NODES, '-inf', now - OUTAGE_MEMORY_MS)

local others, serving = 0, {}
local nodes = redis.call('ZRANGE', NODES, 0, -1, 'WITHSCORES')
for i = 1, #nodes, 2 do
  local other, heard_at = nodes[i], nodes[i + 1] - lifetime
  if other ~= node and heard_at + lifetime > now then others = others + 1 end
  if other ~= node and string.find(other, '^command:') then
    serving[#serving + 1] = other
    serving[#serving + 1] = string.format('%d', heard_at)
  end
end

for i = FIRST_STORE, #ARGV, 2 do
  local store = redis.call('HGET', STORES, ARGV[i])
  if store and store ~= ARGV[i + 1] then
    if others > 0 then return { 'taken', ARGV[i + 1], store } end
    if may_replace ~= 'true' then return { 'differs', ARGV[i + 1], store } end
  end
end

local had_outage = reports_outage == 'true' or has_lost_data
local was_silent = recorded_at > 0 and now - recorded_at > SILENCE_MS and string.find(node, '^command:')
if had_outage then redis.call('SET', OUTAGE, now, 'PX', OUTAGE_MEMORY_MS) end
if had_outage or was_silent then redis.call('SET', RECOVERING, now + RECOVERY_MS, 'PX', RECOVERY_MS) end
redis.call('HSET', STORES, unpack(ARGV, FIRST_STORE))
if report ~= '' then redis.call('HSET', REPORTS, node, report) end
redis.call('ZADD', NODES, now + lifetime, node)
return { 'registered', now, serving, redis.call('GET', OUTAGE) or 0, redis.call('GET', RECOVERING) or 0 }

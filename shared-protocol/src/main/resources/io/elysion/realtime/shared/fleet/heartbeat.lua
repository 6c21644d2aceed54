#!lua flags=allow-oom
-- Registers a node, unless this Redis is in use for another store, and tells it about the other nodes that serve clients.
--
-- A node that cannot use Redis serves boards without a lease and saves them behind the log's back. So an outage is
-- remembered for an hour after a node fell silent without leaving, reported one, or saw Redis lose its last heartbeat.
local NODES, STORES, OUTAGE, REPORTS = unpack(KEYS)
local node, lifetime, previous_at, may_replace, reports_outage, report = unpack(ARGV, 1, 6)
local OUTAGE_MEMORY_MS, SILENCE_MS = 3600000, 6000

local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
for _, gone in ipairs(redis.call('ZRANGEBYSCORE', NODES, '-inf', now - OUTAGE_MEMORY_MS)) do redis.call('HDEL', REPORTS, gone) end
redis.call('ZREMRANGEBYSCORE', NODES, '-inf', now - OUTAGE_MEMORY_MS)

local others, serving, all_heard_at, outage_at = 0, 0, now, tonumber(redis.call('GET', OUTAGE)) or 0
local nodes = redis.call('ZRANGE', NODES, 0, -1, 'WITHSCORES')
for i = 1, #nodes, 2 do
  local other, heard_at = nodes[i], nodes[i + 1] - lifetime
  local is_running = heard_at + lifetime > now
  if other ~= node and is_running then others = others + 1 end
  if other ~= node and string.find(other, '^command:') then
    if is_running then serving = serving + 1 end
    all_heard_at = math.min(all_heard_at, heard_at)
    if now - heard_at > SILENCE_MS then outage_at = math.max(outage_at, heard_at) end
  end
end

for i = 7, #ARGV, 2 do
  local store = redis.call('HGET', STORES, ARGV[i])
  if store and store ~= ARGV[i + 1] then
    if others > 0 then return { 'taken', ARGV[i + 1], store } end
    if may_replace ~= 'true' then return { 'differs', ARGV[i + 1], store } end
  end
end

local recorded_at = (redis.call('ZSCORE', NODES, node) or lifetime) - lifetime
if reports_outage == 'true' or recorded_at < tonumber(previous_at) then
  outage_at = now
  redis.call('SET', OUTAGE, now, 'PX', OUTAGE_MEMORY_MS)
end
redis.call('HSET', STORES, unpack(ARGV, 7))
if report ~= '' then redis.call('HSET', REPORTS, node, report) end
redis.call('ZADD', NODES, now + lifetime, node)
return { 'registered', serving, now, all_heard_at, outage_at }

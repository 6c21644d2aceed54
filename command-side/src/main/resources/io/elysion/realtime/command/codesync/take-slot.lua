#!lua
-- Adds a slot to a user's set and a room's. Returns 0, or which of the two is full: 1 or 2.
local nodes = KEYS[3]
local node, slot, lifetime = unpack(ARGV, 3)
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)

local function is_alive(holder)
  return holder == node or (tonumber(redis.call('ZSCORE', nodes, holder)) or 0) > now
end

for i = 1, 2 do
  local limit = tonumber(ARGV[i])
  if redis.call('SCARD', KEYS[i]) >= limit then
    local others = 0
    for _, taken in ipairs(redis.call('SMEMBERS', KEYS[i])) do
      if not is_alive(taken:match('^[^/]*')) then
        redis.call('SREM', KEYS[i], taken)
      elseif taken ~= slot then
        others = others + 1
      end
    end
    if others >= limit then return { i } end
  end
end

for i = 1, 2 do
  redis.call('SADD', KEYS[i], slot)
  redis.call('PEXPIRE', KEYS[i], lifetime)
end
return { 0 }

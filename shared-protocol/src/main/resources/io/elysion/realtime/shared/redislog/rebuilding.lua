-- Who stands in the way of a rebuild.
local function other_server_until()
  local seen_at = redis.call('ZSCORE', LEASES, 'node.js')
  return seen_at and seen_at + OTHER_SERVER_MEMORY_MS > NOW and seen_at + OTHER_SERVER_MEMORY_MS or nil
end

local function is_paused_for(generation)
  local pause, paused_until = unpack(redis.call('HMGET', HEAD, 'pause', 'pausedUntil'))
  return pause == generation and tonumber(paused_until) > NOW
end

-- An expired lease does not count: if its node still serves the board, the fleet's heartbeats show that.
local function have_all_agreed()
  local agreed = redis.call('HGET', HEAD, 'agreed') or ''
  for _, holder in ipairs(redis.call('ZRANGEBYSCORE', LEASES, string.format('(%d', NOW), '+inf')) do
    if not string.find(agreed, '<' .. holder .. '>', 1, true) then return false end
  end
  return true
end

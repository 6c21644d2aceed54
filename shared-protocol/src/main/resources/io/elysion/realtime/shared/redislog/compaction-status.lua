#!lua flags=no-writes
-- Returns an operator's last order to compact the board, and until when a lease that was never released forbids that.
-- include board.lua
local asked, due, state, at, outcome = unpack(redis.call('HMGET', HEAD,
  'compactAsked', 'compact', 'orderState', 'orderAt', 'orderOutcome'))
-- Longer than a rebuild and its save can take.
local LONGEST_RUN_MS = 120000

if asked then
  -- The release of the last lease starts the work, so with no lease left, nothing will.
  state = (due or redis.call('EXISTS', LEASES) == 1) and 'WAITING' or 'INTERRUPTED'
elseif state == 'RUNNING' and NOW - at > LONGEST_RUN_MS then
  state = 'INTERRUPTED'
end

local expired = redis.call('ZRANGE', LEASES, NOW, NOW - OUTAGE_MEMORY_MS, 'BYSCORE', 'REV', 'LIMIT', 0, 1, 'WITHSCORES')[2]
return { state or '', at or NOW, outcome or '', expired and expired + OUTAGE_MEMORY_MS or 0 }

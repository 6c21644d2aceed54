#!lua flags=allow-oom
-- Leaves a lease that has already expired, on behalf of a node that takes none.
-- include board.lua
redis.call('ZADD', LEASES, NOW, 'node.js')
redis.call('PEXPIRE', LEASES, 2 * OTHER_SERVER_MEMORY_MS)
return { 1 }

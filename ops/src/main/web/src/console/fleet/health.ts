import type { Fleet, NodeReport } from '../reports';

export const isSilent = (node: NodeReport) => node.silentMs !== null;

/** What the fleet's page concludes from the reports. A silent node's figures count for nothing. */
export function healthOf({ nodes, lag, redis }: Fleet) {
  const running = nodes.filter((node) => !isSilent(node));
  const silent = nodes.filter(isSilent);
  return {
    running,
    silent,
    silentWithClients: silent.filter((node) => node.role !== 'projection'),
    lacksProjector: lag !== null && running.every((node) => node.role === 'command'),
    redisIsFull:
      redis?.evictionPolicy === 'noeviction' &&
      redis.maxBytes > 0 &&
      redis.usedBytes >= redis.maxBytes,
  };
}

export const total = (
  nodes: NodeReport[],
  field: 'connections' | 'editsPerSecond' | 'boards' | 'degradedBoards',
) => nodes.reduce((sum, node) => sum + node[field], 0);

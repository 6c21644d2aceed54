import { Box, Flex, Paper, SegmentedControl, Stack, Text } from '@mantine/core';
import { lazy, Suspense, useState } from 'react';
import { type Extent, useLive } from '../api';
import { Empty, Panel } from '../parts';
import { ChangeList } from './ChangeList';
import { Controls } from './Controls';
import { useChangesAround } from './changes';
import { usePlayer } from './player';
import { Restore } from './Restore';
import { Roots } from './Roots';

const Drawing = lazy(() => import('./Drawing'));

const HEIGHT = 'clamp(340px, 100vh - 430px, 720px)';
const FORMATS = [
  { value: 'excalidraw', label: 'Drawing' },
  { value: 'json', label: 'Data' },
];

export function Timeline({ board }: { board: string }) {
  const { data: extent, error } = useLive<Extent>('history', { board });
  if (extent) return <Replay key={board} board={board} extent={extent} />;
  return (
    <Panel title="Timeline">
      <Empty>{error?.message ?? 'Reading the history…'}</Empty>
    </Panel>
  );
}

function Replay({ board, extent }: { board: string; extent: Extent }) {
  const isWhiteboard = board.startsWith('yjs/');
  const [format, setFormat] = useState(isWhiteboard ? 'excalidraw' : 'json');
  const player = usePlayer(board, format, extent);
  const { frame } = player;
  const position = frame?.position ?? extent.last;
  const around = useChangesAround(board, position, extent);
  const content = frame?.state?.content;

  const tools = (
    <Flex gap="xs" wrap="wrap" justify="flex-end">
      {isWhiteboard && (
        <SegmentedControl
          size="xs"
          aria-label="View"
          data={FORMATS}
          value={format}
          onChange={setFormat}
        />
      )}
      <Restore
        board={board}
        state={position < extent.last ? frame?.state : undefined}
        onOpen={() => player.seek(position)}
        onRestored={player.follow}
      />
    </Flex>
  );
  return (
    <Panel title="Timeline" aside={tools}>
      <Flex gap="md" direction={{ base: 'column', md: 'row' }}>
        <Stack flex={1} miw={0} gap="sm">
          <Paper
            className="replay"
            h={HEIGHT}
            pos="relative"
            style={{ overflow: 'hidden', isolation: 'isolate' }}
          >
            {frame?.format === 'excalidraw' && (
              <Suspense>
                <Drawing elements={content?.elements as unknown[] | undefined} />
              </Suspense>
            )}
            {frame?.format === 'json' && content && <Roots roots={content} />}
            {frame?.error && (
              <Flex
                pos="absolute"
                inset={0}
                p="xl"
                align="center"
                justify="center"
                bg="var(--mantine-color-body)"
                style={{ zIndex: 10 }}
              >
                <Text c="dimmed">{frame.error}</Text>
              </Flex>
            )}
          </Paper>
          <Controls player={player} extent={extent} around={around} />
        </Stack>
        <Box w={{ md: 380 }} mih={300} pos="relative">
          <ChangeList
            board={board}
            extent={extent}
            position={position}
            around={around}
            onSeek={player.seek}
          />
        </Box>
      </Flex>
    </Panel>
  );
}

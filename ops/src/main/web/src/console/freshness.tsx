import { Stack } from '@mantine/core';
import { type ReactNode, useEffect, useState } from 'react';
import { type Query, useLive } from './api';
import { clock } from './format';
import { Trouble } from './parts';

const PATIENCE_MS = 4000;

/**
 * Like `useLive`, and `problem` says why the data is not current. A node that hangs gives no error
 * for a long time, so an answer that is overdue counts too.
 */
export function useFigures<T>(route: string, query?: Query) {
  const { data, error, isFetching, isSuccess, dataUpdatedAt } = useLive<T>(route, query);
  const [problem, setProblem] = useState<string>();
  useEffect(() => {
    if (isFetching) {
      const timer = setTimeout(setProblem, PATIENCE_MS, 'The node does not answer.');
      return () => clearTimeout(timer);
    }
    setProblem(isSuccess ? undefined : error?.message);
  }, [isFetching, isSuccess, error]);
  return { data, problem, readAt: dataUpdatedAt };
}

interface Props {
  of: { data: unknown; problem?: string; readAt: number };
  /** The warning's title if there has been no answer at all. */
  missing: string;
  children: ReactNode;
}

/** Warns of figures that are not current, and takes their colours away. */
export function Current({ of: { data, problem, readAt }, missing, children }: Props) {
  return (
    <>
      {problem && (
        <Trouble title={data ? 'These figures are not current' : missing}>
          {data && readAt ? `They are from ${clock(readAt)}. ` : ''}
          {problem}
        </Trouble>
      )}
      {data !== undefined && <Stack className={problem && 'outdated'}>{children}</Stack>}
    </>
  );
}

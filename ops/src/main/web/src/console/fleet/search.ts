import { useQuery, useQueryClient } from '@tanstack/react-query';
import { navigate, useSearch } from 'wouter/use-browser-location';
import { call } from '../api';

/** The list's search and page. They are kept in the address, so that Back, a reload and a link have them. */
export function useListAddress() {
  const query = new URLSearchParams(useSearch());
  const search = query.get('q') ?? '';
  const page = Number(/^[1-9]\d{0,6}$/.exec(query.get('page') ?? '')?.[0] ?? 1);
  return {
    search,
    page,
    address: addressOf(search, page),
    show: (search: string, page: number) => navigate(addressOf(search, page), { replace: true }),
  };
}

function addressOf(search: string, page: number) {
  const query = new URLSearchParams();
  if (search) query.set('q', search);
  if (page > 1) query.set('page', `${page}`);
  return query.size ? `/?${query}` : '/';
}

/** Asks the stores for a board of exactly this name, which Redis may have forgotten. One that is found joins the list. */
export function useStoredBoards(name: string) {
  const client = useQueryClient();
  return useQuery({
    queryKey: ['boards/named', name],
    async queryFn() {
      const { boards } = await call<{ boards: string[] }>('GET', 'boards/named', { name });
      if (boards.length) void client.invalidateQueries({ queryKey: ['boards'] });
      return boards;
    },
    enabled: name !== '',
    gcTime: 0,
  });
}

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { mount } from '../mount';
import '@mantine/charts/styles.css';
import './console.css';
import { App } from './App';

// A console on the loopback address works without a network, whatever the browser thinks.
const client = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always' },
  },
});

mount(
  <QueryClientProvider client={client}>
    <App />
  </QueryClientProvider>,
);

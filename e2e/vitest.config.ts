import { defineConfig } from "vitest/config";

// Each test starts a browser or a window, and real servers, so they take turns.
export default defineConfig({
  test: { testTimeout: 120_000, hookTimeout: 60_000, fileParallelism: false, expect: { poll: { timeout: 20_000 } } },
});

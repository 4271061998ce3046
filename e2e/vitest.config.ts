import { defineConfig } from "vitest/config";

// Each test starts a browser or a window, and real servers, so only two files run at once.
export default defineConfig({
  test: {
    // The files in tasks/ are no tests: each is run by its own make target.
    include: [process.env.TASK ? `tasks/${process.env.TASK}.ts` : "*.test.ts"],
    testTimeout: 120_000,
    hookTimeout: 60_000,
    maxWorkers: process.env.TASK ? 1 : 2,
    // The files share no state, so each worker loads Playwright and the SDK only once.
    isolate: false,
    expect: { poll: { timeout: 20_000 } },
  },
});

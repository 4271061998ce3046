import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  // The bundle is read from the program itself, so its size costs no download.
  build: { chunkSizeWarningLimit: 1500, target: ["safari15", "chrome100"] },
});

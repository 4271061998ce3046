import react from "@vitejs/plugin-react";
import { defineConfig, type ProxyOptions } from "vite";

/**
 * Passes the page's requests to the back end that `make dev` starts. Only this server's own Host and Origin
 * are translated, and the page sends the token itself, so the back end refuses all that it usually does.
 */
function backEnd(target: string): ProxyOptions {
  return {
    target,
    configure(proxy) {
      proxy.on("proxyReq", (outgoing, { headers, socket }) => {
        const own = [`127.0.0.1:${socket.localPort}`, `localhost:${socket.localPort}`];
        if (!own.includes(headers.host ?? "")) return;
        outgoing.setHeader("Host", new URL(target).host);
        if (headers.origin === `http://${headers.host}`) outgoing.setHeader("Origin", target);
      });
    },
  };
}

const target = process.env.SIGHTGLASS_BACK_END;

export default defineConfig({
  plugins: [react()],
  server: { host: "127.0.0.1", cors: false, proxy: target ? { "/api/": backEnd(target) } : {} },
  // The bundle is read from the program itself, so its size costs no download.
  build: { chunkSizeWarningLimit: 1500, target: ["safari15", "chrome100"] },
});

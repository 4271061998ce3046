// Preloaded into a server that would bind every interface. It gets a free port on loopback, and prints it.
import { Server } from "node:net";

const { listen } = Server.prototype;
Server.prototype.listen = function () {
  return listen.call(this, 0, "127.0.0.1", () => console.log(`bound to http://127.0.0.1:${this.address().port}`));
};

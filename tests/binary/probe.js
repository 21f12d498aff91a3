// Tries what the baked permissions should refuse, and prints how each try ended.
const [port, program] = Deno.args;

const tries = {
  forge: async () => await (await fetch("https://api.github.com/repos/octo-org/widgets")).text(),
  fetch: async () => await (await fetch(`http://127.0.0.1:${port}/`)).text(),
  connect: async () => (await Deno.connect({ hostname: "127.0.0.1", port: Number(port) })).close(),
  listen: () => Deno.listen({ hostname: "127.0.0.1", port: 0 }).close(),
  run: () => new Deno.Command(program, { args: ["--version"] }).outputSync(),
};

const results = { ffi: Deno.permissions.querySync({ name: "ffi" }).state === "granted" ? "allowed" : "refused" };
for (const [name, attempt] of Object.entries(tries)) {
  try {
    await attempt();
    results[name] = "allowed";
  } catch (error) {
    results[name] = /^Requires (net|run) access/.test(error.message) ? "refused" : String(error);
  }
}
console.log(JSON.stringify(results));

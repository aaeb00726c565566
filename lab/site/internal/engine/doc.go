// Engine is the lab as a WebAssembly program. The page's worker, lab/web/_ui/src/site/worker.ts, runs it.
package main

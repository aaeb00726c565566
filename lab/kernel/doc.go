// Package kernel is `rellab kernel` for a program's own DB: Jupyter's cells run on its tables, functions and rules.
// [Install] registers the program with Jupyter, which starts it with a connection file for [Serve].
//
// It speaks version 5.3 of Jupyter's messaging protocol:
// https://jupyter-client.readthedocs.io/en/stable/messaging.html.
package kernel

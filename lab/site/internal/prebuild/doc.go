// Prebuild writes the engine into lab/site/prebuilt, from where a build with the tag "release" embeds it.
// It is run in the root of the repository. It also writes there the licences that go with the released command.
package main

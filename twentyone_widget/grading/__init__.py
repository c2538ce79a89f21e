"""From a download of submissions to marks and feedback. It runs students' code, unsandboxed."""

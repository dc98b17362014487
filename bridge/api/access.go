package api

// GetFileAccess is the daemon's part of `reprise doctor`. What the system allows depends on the app that started the daemon.
var GetFileAccess = declare[None, FileAccess](Operation{
	Name: "get_file_access", Title: "Files that the daemon may not read", Surfaces: forPeople,
	Description: "Whether the system, as by macOS's privacy settings, keeps the daemon from the open Set's file or from a capture's take.",
})

// FileAccess lists the files of Live's that the daemon is forbidden to read.
type FileAccess struct {
	Forbidden []ForbiddenFile `json:"forbidden"`
}

// ForbiddenFile is one of them. Its Message gives the cause and the cure.
type ForbiddenFile struct {
	Kind    string `json:"kind" enum:"set,take"`
	Path    string `json:"path"`
	Message string `json:"message"`
}

package walk

import "path/filepath"

var kustomizationNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

type kustomization struct {
	dir     string
	content []byte
}

// assignFolders gives each file its Folder, and returns the kustomizations above the files.
func assignFolders(files []File) (all []kustomization) {
	inFolder := map[string][]kustomization{}
	for i := range files {
		file := &files[i]
		if file.real == "" {
			continue
		}
		file.Folder = filepath.Dir(file.real)
		for dir := range above(file.real) {
			if _, known := inFolder[dir]; !known {
				inFolder[dir] = kustomizationsIn(dir)
				all = append(all, inFolder[dir]...)
			}
			if len(inFolder[dir]) > 0 && !file.Kustomized {
				file.Folder, file.Kustomized = dir, true
			}
		}
	}
	return all
}

func kustomizationsIn(dir string) (found []kustomization) {
	for _, name := range kustomizationNames {
		if content := contentOf(filepath.Join(dir, name)); content != nil {
			found = append(found, kustomization{dir, content})
		}
	}
	return found
}

// Package programs reads the JSONL file of programs that the benchmarks take.
package programs

import (
	"encoding/json"
	"fmt"
	"os"
)

// Each visits each record's "code". It streams, because on Linux the peak memory that is reported
// for a child is at least its parent's.
func Each(path string, visit func(code string) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for records := json.NewDecoder(file); records.More(); {
		var record struct{ Code string }
		if err := records.Decode(&record); err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		if err := visit(record.Code); err != nil {
			return err
		}
	}
	return nil
}

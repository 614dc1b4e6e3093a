// Package programs reads the JSONL file of programs that the benchmarks take.
package programs

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
)

// Read returns each record's "code".
func Read(path string) ([]string, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var codes []string
	for records := json.NewDecoder(bytes.NewReader(data)); records.More(); {
		var record struct{ Code string }
		if err := records.Decode(&record); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		codes = append(codes, record.Code)
	}
	return codes, nil
}

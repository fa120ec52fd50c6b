package dev.sluice.io.file;

import java.io.IOException;
import java.io.Serializable;

/** Some of a file's records. */
public interface Part extends Serializable {
  /** No record of this part has a lower number, and all records of earlier parts have. */
  default long firstRecord() {
    return 0;
  }

  RecordCursor open() throws IOException;
}

-- Dates a listing's content for good, so that importing it again does not make it look new.
INSERT INTO imported_listing VALUES (:digest, :listed_at, :version);

<?xml version="1.0" ?>
<jobs xmlns:xi="http://www.w3.org/2001/XInclude">
  <xi:include href="jobs/invoices.xml" />
  <xi:include href="jobs/calendar.xml" />
  <xi:include href="jobs/files.xml" />
</jobs>

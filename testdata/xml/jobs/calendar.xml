<?xml version="1.0" ?>
<job name="Calendar">
  <extractor>
    <class>BiSight\Etl\Extractor\DateExtractor</class>
    <argument name="start">20151228</argument>
    <argument name="end">20160109</argument>
    <argument name="interval">6</argument>
  </extractor>
  <transformer>
    <class>BiSight\Etl\Transformer\DateTransformer</class>
  </transformer>
  <loader>
    <class>BiSight\Etl\Loader\PdoLoader</class>
    <argument name="dbname">{{dbname}}</argument>
    <argument name="tablename">calendar</argument>
    <argument name="indexes">
      by_day: date
      by_month: year, month
    </argument>
  </loader>
</job>

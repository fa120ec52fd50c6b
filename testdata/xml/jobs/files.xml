<?xml version="1.0" ?>
<jobs>
  <job name="Dealers">
    <extractor>
      <class>BiSight\Etl\Extractor\CsvExtractor</class>
      <argument name="filename">dealers.csv</argument>
      <argument name="columns">id:integer, person, bought:integer, sold:integer, nickname</argument>
      <argument name="separator">;</argument>
      <argument name="skiprows">1</argument>
    </extractor>
    <transformer>
      <class>BiSight\Etl\Transformer\SplitTransformer</class>
      <argument name="inputColumnName">person</argument>
      <argument name="outputColumns">given:string(20), family:string(20)</argument>
      <argument name="delimiter"> </argument>
      <argument name="limit">2</argument>
    </transformer>
    <transformer>
      <class>BiSight\Etl\Transformer\CopyTransformer</class>
      <argument name="inputColumnName">given</argument>
      <argument name="outputColumnName">nickname</argument>
      <argument name="override">false</argument>
    </transformer>
    <transformer>
      <class>BiSight\Etl\Transformer\ResaleTransformer</class>
      <argument name="outputColumn">score:integer</argument>
      <argument name="purchasedColumnName">bought</argument>
      <argument name="soldColumnName">sold</argument>
    </transformer>
    <loader>
      <class>BiSight\Etl\Loader\PdoLoader</class>
      <argument name="dbname">{{dbname}}</argument>
      <argument name="tablename">dealers</argument>
    </loader>
    <loader>
      <class>BiSight\Etl\Loader\ConsoleLoader</class>
    </loader>
  </job>
  <job name="Products">
    <extractor>
      <class>BiSight\Etl\Extractor\JsonExtractor</class>
      <argument name="basepath">products</argument>
      <argument name="columns">id:integer, title/name:string(30), price:decimal(8;2)</argument>
    </extractor>
    <loader>
      <class>BiSight\Etl\Loader\PdoLoader</class>
      <argument name="dbname">{{dbname}}</argument>
      <argument name="tablename">products</argument>
    </loader>
  </job>
</jobs>

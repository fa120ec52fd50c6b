<?xml version="1.0" ?>
<job name="Flat invoices">
  <extractor>
    <class>BiSight\Etl\Extractor\PdoExtractor</class>
    <argument name="dbname">{{dbname}}</argument>
    <argument name="sql"><![CDATA[
      SELECT i.id, c.name, i.issued, i.total
      FROM customer AS c
      JOIN invoice AS i ON i.customer_id = c.id
    ]]></argument>
  </extractor>
  <transformer>
    <class>BiSight\Etl\Transformer\ExpressionTransformer</class>
    <argument name="expression">total > 100 ? 'large' : 'small'</argument>
    <argument name="outputColumn">size:string(5)</argument>
  </transformer>
  <loader>
    <class>BiSight\Etl\Loader\PdoLoader</class>
    <argument name="dbname">{{dbname}}</argument>
    <argument name="tablename">flat_invoices</argument>
    <argument name="indexes">by_issue: issued</argument>
  </loader>
  <loader>
    <class>BiSight\Etl\Loader\PdoViewLoader</class>
    <argument name="dbname">{{dbname}}</argument>
    <argument name="tablename">wide_invoices</argument>
    <argument name="sql">SELECT ** FROM customer JOIN flat_invoices f ON f.name = customer.name</argument>
  </loader>
</job>

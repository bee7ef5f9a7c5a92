<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="ground" tilewidth="64" tileheight="32" tilecount="84" columns="12">
 <tileoffset x="0" y="0"/>
 <image source="ground.png" width="768" height="224"/>
 <tile id="24"><animation><frame tileid="24" duration="350"/><frame tileid="25" duration="350"/><frame tileid="26" duration="350"/><frame tileid="27" duration="350"/></animation></tile>
 <tile id="28"><animation><frame tileid="28" duration="350"/><frame tileid="29" duration="350"/><frame tileid="30" duration="350"/><frame tileid="31" duration="350"/></animation></tile>
 <tile id="32"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="32" duration="350"/><frame tileid="33" duration="350"/><frame tileid="34" duration="350"/><frame tileid="35" duration="350"/></animation></tile>
 <tile id="36"><animation><frame tileid="36" duration="350"/><frame tileid="37" duration="350"/><frame tileid="38" duration="350"/><frame tileid="39" duration="350"/></animation></tile>
 <tile id="40"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="40" duration="350"/><frame tileid="41" duration="350"/><frame tileid="42" duration="350"/><frame tileid="43" duration="350"/></animation></tile>
 <tile id="44"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="44" duration="350"/><frame tileid="45" duration="350"/><frame tileid="46" duration="350"/><frame tileid="47" duration="350"/></animation></tile>
 <tile id="48"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="48" duration="350"/><frame tileid="49" duration="350"/><frame tileid="50" duration="350"/><frame tileid="51" duration="350"/></animation></tile>
 <tile id="52"><animation><frame tileid="52" duration="350"/><frame tileid="53" duration="350"/><frame tileid="54" duration="350"/><frame tileid="55" duration="350"/></animation></tile>
 <tile id="56"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="56" duration="350"/><frame tileid="57" duration="350"/><frame tileid="58" duration="350"/><frame tileid="59" duration="350"/></animation></tile>
 <tile id="60"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="60" duration="350"/><frame tileid="61" duration="350"/><frame tileid="62" duration="350"/><frame tileid="63" duration="350"/></animation></tile>
 <tile id="64"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="64" duration="350"/><frame tileid="65" duration="350"/><frame tileid="66" duration="350"/><frame tileid="67" duration="350"/></animation></tile>
 <tile id="68"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="68" duration="350"/><frame tileid="69" duration="350"/><frame tileid="70" duration="350"/><frame tileid="71" duration="350"/></animation></tile>
 <tile id="72"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="72" duration="350"/><frame tileid="73" duration="350"/><frame tileid="74" duration="350"/><frame tileid="75" duration="350"/></animation></tile>
 <tile id="76"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="76" duration="350"/><frame tileid="77" duration="350"/><frame tileid="78" duration="350"/><frame tileid="79" duration="350"/></animation></tile>
 <tile id="80"><properties><property name="solid" type="bool" value="true"/></properties><animation><frame tileid="80" duration="350"/><frame tileid="81" duration="350"/><frame tileid="82" duration="350"/><frame tileid="83" duration="350"/></animation></tile>
</tileset>
